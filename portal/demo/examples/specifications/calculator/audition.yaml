name: Calculator service
version: "1.0"
safe: [add, subtract, multiply, divide]
