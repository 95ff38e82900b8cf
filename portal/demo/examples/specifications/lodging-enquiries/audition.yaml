name: Lodging enquiries
version: "1.0"
safe: [checkDate]
