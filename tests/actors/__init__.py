"""The portal's users and what they have made, for tests that use its database."""
