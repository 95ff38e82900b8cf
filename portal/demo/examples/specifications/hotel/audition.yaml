name: Hotel
version: "1.0"
safe: [search]
