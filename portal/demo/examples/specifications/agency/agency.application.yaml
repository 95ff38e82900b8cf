application: Travel agency
description: Books hotels, hires cars and tells the weather, each through a service.
start: main
clocks: [c]
components:
  hotel: hotel
  car: car
  weather: weather
edges:
  - {from: main, to: hotel, action: HotelReservation, reset: c}
  - {from: hotel, to: main, action: Notice, when: c < 10, expect: currency = 'EUR'}
  - {from: main, to: car, action: CarRental, reset: c}
  - {from: car, to: main, action: Voucher, when: c < 10}
  - {from: main, to: weather, action: WeatherRequest, reset: c}
  - {from: weather, to: main, action: WeatherInfo, when: c < 10}
