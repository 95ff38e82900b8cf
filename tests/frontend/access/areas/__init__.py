"""Who may use each route. Every module here has:

- `EXPECTED`, from an address to the roles that each method admits. Any other role must be
  refused, and a method that is not named must be refused to all. `socket` is a method too.
- `scene(cast)`, which makes the rows and gives the values of the addresses' `{names}`.
- `SAMPLES`, optionally: a well-formed value for each name that is not a UUID.
"""
