name: Address locator
version: "1.0"
safe: [locate, countryName]
