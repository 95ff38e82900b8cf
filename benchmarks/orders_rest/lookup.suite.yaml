suite: Lookup
cases:
  - case: an order is found
    steps:
      - call: getOrder
        inputs: {order: OR-1042}
        expect:
          - result.status = 'shipped'
          - result.total = 41.00
          - result.line[1].quantity = 2
