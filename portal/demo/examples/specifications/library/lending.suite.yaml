suite: Lending
cases:
  - case: a loan shows in the account
    requirement: LIB-2
    steps:
      - call: join
        inputs: {name: Ada}
        set: {card: result.card}
      - call: borrow
        inputs: {card: =card, books: 2}
      - call: account
        inputs: {card: =card}
        expect: [result.loans = 2, result.standing = 'member']

  - case: a sixth book is refused
    requirement: LIB-3
    steps:
      - call: join
        inputs: {name: Grace}
        set: {card: result.card}
      - call: borrow
        inputs: {card: =card, books: 3}
      - call: borrow
        inputs: {card: =card, books: 3}
        fault: LoanLimit

  - case: paying the fine lifts a suspension
    requirement: LIB-6
    steps:
      - call: join
        inputs: {name: Edsger}
        set: {card: result.card}
      - call: borrow
        inputs: {card: =card, books: 1}
      - call: giveBack
        inputs: {card: =card, daysLate: 6}
        expect: [result.owed = 1.50, result.standing = 'suspended']
      - call: pay
        inputs: {card: =card, amount: 1.50}
        expect: [result.standing = 'member']
      - call: leave
        inputs: {card: =card}
