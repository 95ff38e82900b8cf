name: Postage rates
version: "1.0"
safe: [zones, quote, arrival]
