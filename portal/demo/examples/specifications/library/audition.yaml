name: Lending library
version: "1.0"
safe: [account]
