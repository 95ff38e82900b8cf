name: Lodging
version: "1.0"
inputs:
  checkDate: {date: 2030-06-01}
