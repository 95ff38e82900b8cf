"""The library example as a body would publish it, with requirements and profiles."""

from portal.demo.examples.catalogue import EXAMPLES
from portal.demo.seeding import files_of

MANIFEST = """\
name: Lending library
version: "1.0"
safe: [account]
requirements:
  - {id: LIB-1, text: A visitor can join.}
  - {id: LIB-2, text: A member can borrow.}
  - {id: LIB-3, text: A sixth book is refused.}
  - {id: LIB-4, text: A book can be given back.}
  - {id: LIB-5, text: A late book is fined.}
  - {id: LIB-6, text: Paying lifts a suspension.}
  - {id: LIB-7, text: Nobody pays too much.}
  - {id: LIB-8, text: A book can be reserved.}
  - {id: LIB-9, text: A reservation lapses.}
  - {id: LIB-10, text: The account is right.}
  - {id: LIB-11, text: A member can leave.}
  - {id: LIB-12, level: should, text: The staff are kind.}
profiles:
  - name: Lending
    description: No fines and no reservations.
    requirements: [LIB-1, LIB-2, LIB-4, LIB-10, LIB-11]
"""


def library(manifest=MANIFEST):
    return dict(files_of(EXAMPLES["library"])) | {"audition.yaml": manifest.encode()}
