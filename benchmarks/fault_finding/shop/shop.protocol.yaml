protocol: Order
initial: none
final: [paid, deleted]
variables: {order: null, name: null, units: 0, total: 0, discount: 0, due: 0, refunded: 0}
inputs: {id: =order}
transitions:
  - from: none
    to: open
    call: create
    post: result.customer = input.customer and result.state = 'open'
    set: {order: result.id, name: input.customer}
  - from: open
    call: add_item
    pre: units + input.quantity <= 20
    post:
      - result.units = units + input.quantity
      - result.total = total + input.quantity * input.price
    set: {units: units + input.quantity, total: total + input.quantity * input.price}
  - from: open
    call: apply_coupon
    pre: discount = 0 and total >= 2000
    post: result.discount = if input.code = 'FIVE' then 500 else 1000 endif
    set: {discount: result.discount}
  - from: open
    to: awaiting
    call: check_out
    pre: units > 0
    post: >-
      result.due = total - discount
      + (if input.shipping = 'express' then 900 else if total >= 5000 then 0 else 400 endif endif)
      + (if input.wrap = true then 250 else 0 endif)
    set: {due: result.due}
  - {from: awaiting, to: open, call: reopen, post: result.state = 'open', set: {due: 0}}
  - {from: awaiting, to: paid, call: pay, post: result.state = 'paid'}
  - from: paid
    call: refund
    pre: refunded + input.amount <= due
    post: result.refunded = refunded + input.amount
    set: {refunded: result.refunded}
  - {from: [open, awaiting], to: deleted, call: delete}
  - from: [open, awaiting, paid]
    call: read
    post:
      - result.customer = name and result.units = units and result.total = total
      - result.discount = discount and result.due = due and result.refunded = refunded
