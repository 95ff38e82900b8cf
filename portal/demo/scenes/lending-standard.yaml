name: Lending library
version: "1.0"
safe: [account]
profiles:
  - name: Lending
    description: For a library with no fines and no reservations.
    requirements: [LIB-1, LIB-2, LIB-3, LIB-4, LIB-10, LIB-11]
requirements:
  - {id: LIB-1, text: A visitor who joins gets a card.}
  - {id: LIB-2, text: A member can have five books at a time.}
  - {id: LIB-3, text: A sixth book is refused.}
  - {id: LIB-4, text: A book that comes back in time costs nothing.}
  - {id: LIB-5, text: A late book costs 0.25 a day and suspends the reader.}
  - {id: LIB-6, text: Paying all that is owed lifts a suspension.}
  - {id: LIB-7, text: A payment above what is owed is refused.}
  - {id: LIB-8, text: A member can reserve a book and collect it.}
  - {id: LIB-9, text: A reservation lapses after one second.}
  - {id: LIB-10, text: The account shows the books on loan and what is owed.}
  - {id: LIB-11, text: A member with no loans can leave.}
