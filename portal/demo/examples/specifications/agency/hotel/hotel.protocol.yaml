protocol: Hotel reservation
initial: idle
final: [confirmed]
variables: {booking: null, currency: null}
clocks: [c]
inputs: {booking: =booking}
transitions:
  - {from: idle, call: checkDate, pre: "date < '2025-01-01'", fault: 400}
  - from: idle
    to: dated
    call: checkDate
    pre: date >= '2025-01-01'
    set: {booking: result.booking}
  - {from: dated, to: quoted, call: singleRoom, post: result.price > 0, reset: c}
  - {from: dated, to: quoted, call: doubleRoom, post: result.price > 0, reset: c}
  - from: quoted
    to: confirmed
    call: confirm
    pre: c < 5
    post: size(result.reference) > 0
    set: {currency: result.currency}
  - {from: quoted, to: timed out, call: confirm, pre: c >= 5, fault: 410}
