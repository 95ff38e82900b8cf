suite: Booking
cases:
  - case: a single room is quoted and confirmed
    steps:
      - {call: checkDate, set: {booking: result.booking}}
      - {call: quoteSingle, inputs: {booking: =booking}, expect: [result.price > 0]}
      - {call: confirm, inputs: {booking: =booking}}
  - case: a double room is quoted
    steps:
      - {call: checkDate, set: {booking: result.booking}}
      - {call: quoteDouble, inputs: {booking: =booking}, expect: [result.price > 0]}
