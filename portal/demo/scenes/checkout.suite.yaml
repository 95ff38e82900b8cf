suite: Checkout
soft:
  locate: [result.country]
cases:
  - case: a European customer is charged VAT
    steps:
      - call: locate
        inputs: {address: 79.20.1.1}
        answer: {country: EU, description: Europe}
        ignore: [result.lookupId, result.time]

  - case: a Canadian customer is not
    steps:
      - call: locate
        inputs: {address: 47.10.0.1}
        answer: {country: CA, description: Canada}
        ignore: [result.lookupId, result.time]
