suite: Places
cases:
  - case: an American address is found
    steps:
      - call: locate
        inputs: {address: 8.8.4.4}
        expect: [result.country = 'US']

  - case: a Canadian address is found
    steps:
      - call: locate
        inputs: {address: 47.10.0.1}
        expect: [result.country = 'CA']

  - case: a German address is found
    steps:
      - call: locate
        inputs: {address: 109.40.2.7}
        expect: [result.country = 'DE']

  - case: a Japanese address is found
    steps:
      - call: locate
        inputs: {address: 133.1.2.3}
        expect: [result.country = 'JP']

  - case: a Brazilian address is found
    steps:
      - call: locate
        inputs: {address: 177.12.0.9}
        expect: [result.country = 'BR']

  - case: an Australian address is found
    steps:
      - call: locate
        inputs: {address: 203.2.75.2}
        expect: [result.country = 'AU']

  - case: a European address is found
    steps:
      - call: locate
        inputs: {address: 79.20.1.1}
        expect: ["result.country in ['EU', 'IT']"]

  - case: a multicast address does no harm
    steps:
      - call: locate
        inputs: {address: 239.1.1.1}
        may_fault: true

  - case: the loopback address is refused
    steps:
      - call: locate
        inputs: {address: 127.0.0.1}
        fault: NotPublic

  - case: a country has a name
    steps:
      - call: countryName
        inputs: {country: JP}
        expect: [result.name = 'Japan']
