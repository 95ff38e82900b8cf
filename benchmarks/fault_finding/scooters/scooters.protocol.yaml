protocol: Hire
initial: none
final: [idle]
variables: {rider: null, balance: 0, secret: 0, tries: 0, rides: 0}
inputs: {id: =rider}
transitions:
  - from: none
    to: idle
    call: register
    post: result.name = input.name and result.balance = 0
    set: {rider: result.id}
  - from: [idle, reserved, riding, blocked]
    call: top_up
    pre: balance + input.amount <= 10000
    post: result.balance = balance + input.amount
    set: {balance: result.balance}
  - from: idle
    to: reserved
    call: reserve
    pre: balance >= 500
    set: {secret: result.code, tries: 0}
  - {from: reserved, to: idle, call: cancel}
  - {from: reserved, to: idle, after: 2}
  - {from: reserved, to: riding, call: unlock, pre: input.code = secret}
  - from: reserved
    call: unlock
    pre: input.code <> secret and tries < 2
    fault: 409
    set: {tries: tries + 1}
  - {from: reserved, to: blocked, call: unlock, pre: input.code <> secret and tries >= 2, fault: 409}
  - {from: blocked, to: idle, after: 2}
  - from: riding
    to: idle
    call: finish
    post: >-
      result.balance = balance - 100 - (input.metres div 100) * 5
      - (if input.docked then 0 else 200 endif)
    set: {balance: result.balance, rides: rides + 1}
  - {from: [idle, reserved, riding, blocked], call: history, post: result.rides = rides}
  - {from: idle, call: read, post: result.state = 'idle' and result.balance = balance}
  - {from: reserved, call: read, post: result.state = 'reserved' and result.balance = balance}
  - {from: riding, call: read, post: result.state = 'riding' and result.balance = balance}
  - {from: blocked, call: read, post: result.state = 'blocked' and result.balance = balance}
