protocol: Car rental
initial: ready
transitions:
  - {from: ready, call: hireCar, post: size(result.voucher) > 0}
