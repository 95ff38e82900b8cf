"""Services and specifications that tests of several areas share."""
