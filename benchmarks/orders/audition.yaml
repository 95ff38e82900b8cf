name: Orders
version: "1.0"
safe: [getOrder]
