suite: Rates
cases:
  - case: three zones are served
    requirement: POST-1
    steps:
      - call: zones
        expect: [size(result.zone) = 3, "'europe' in result.zone"]

  - case: each kilogram begun is charged
    requirement: POST-2
    steps:
      - call: quote
        inputs: {zone: home, parcel: [{grams: 1000, fragile: false}]}
        expect: [result.total = 2.50]
      - call: quote
        inputs: {zone: home, parcel: [{grams: 1001, fragile: false}]}
        expect: [result.total = 5.00]

  - case: a fragile parcel costs 3.00 more
    requirement: POST-3
    steps:
      - call: quote
        inputs:
          zone: world
          parcel: [{grams: 400, fragile: false}, {grams: 400, fragile: true}]
        expect:
          - result.price[1] = result.price[0] + 3
          - result.total = sum(result.price)

  - case: more than 30 kg is refused
    requirement: POST-4
    steps:
      - call: quote
        inputs: {zone: europe, parcel: [{grams: 20000}, {grams: 10001}]}
        fault: TooHeavy

  - case: nothing arrives on a Sunday
    requirement: POST-5
    steps:
      - call: arrival
        inputs: {zone: home, posted: "2030-01-05"}
        expect: [result.days = 2]
