"""Who may use each route. Every module here has:

- `EXPECTED`, from an address to the roles that each method admits. Any other role must be
  refused, and a method that is not named must be refused to all. `socket` is a method too.
- `scene(cast)`, which makes the rows and gives the values of the addresses' `{names}`.
- `VIEWER`, optionally: whether `(method, address)` admits the provider's read-only viewer, where
  that does not follow from the rule that it reads what the provider reads and changes nothing.
- `SAMPLES`, optionally: a well-formed value for each name that is not a UUID.
"""
