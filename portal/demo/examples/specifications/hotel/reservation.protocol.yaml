protocol: Reservation
initial: none
final: [confirmed]
variables: {reservation: null}
inputs: {reservation: =reservation}
transitions:
  - from: none
    to: reserved
    call: reserve
    post: result.price > 0
    set: {reservation: result.reservation}
  - {from: reserved, to: confirmed, call: confirm}
