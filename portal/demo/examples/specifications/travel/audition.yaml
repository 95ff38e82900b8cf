name: Travel
version: "1.0"
safe: [findRooms]
depends: [../hotel]
