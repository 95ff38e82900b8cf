protocol: Membership
initial: visitor
final: [gone]
variables: {card: null, loans: 0, owed: 0}
inputs: {card: =card}
transitions:
  - from: visitor
    to: member
    call: join
    set: {card: result.card}
    requirement: LIB-1

  # A member may have five books at a time.
  - from: member
    call: borrow
    pre: loans + input.books <= 5
    post: result.loans = loans + input.books
    set: {loans: result.loans}
    requirement: LIB-2
  - from: member
    call: borrow
    pre: loans + input.books > 5
    fault: LoanLimit
    requirement: LIB-3

  # A late book costs 0.25 a day, and suspends the reader until all is paid.
  - from: member
    call: giveBack
    pre: loans > 0 and input.daysLate = 0
    post: result.loans = loans - 1 and result.owed = 0
    set: {loans: result.loans}
    requirement: LIB-4
  - from: member
    to: suspended
    call: giveBack
    pre: loans > 0 and input.daysLate > 0
    post: result.loans = loans - 1 and result.owed = input.daysLate * 0.25
    set: {loans: result.loans, owed: result.owed}
    requirement: LIB-5
  - from: suspended
    call: giveBack
    pre: loans > 0
    post: result.loans = loans - 1 and result.owed = owed + input.daysLate * 0.25
    set: {loans: result.loans, owed: result.owed}
    requirement: LIB-5
  - from: suspended
    call: pay
    pre: input.amount < owed
    post: result.owed = owed - input.amount
    set: {owed: result.owed}
    requirement: LIB-6
  - from: suspended
    to: member
    call: pay
    pre: input.amount = owed
    post: result.owed = 0
    set: {owed: result.owed}
    requirement: LIB-6
  - from: suspended
    call: pay
    pre: input.amount > owed
    fault: Overpayment
    requirement: LIB-7

  # A reserved book waits at the desk for one second.
  - from: member
    to: holding
    call: reserve
    pre: loans < 5
    requirement: LIB-8
  - from: member
    call: reserve
    pre: loans >= 5
    fault: LoanLimit
    requirement: LIB-3
  - from: holding
    to: member
    call: collect
    post: result.loans = loans + 1
    set: {loans: result.loans}
    requirement: LIB-8
  - from: holding
    to: member
    after: 1
    requirement: LIB-9

  - from: [member, suspended, holding]
    call: account
    post: result.loans = loans and result.owed = owed
    requirement: LIB-10
  - from: member
    to: gone
    call: leave
    pre: loans = 0
    requirement: LIB-11
