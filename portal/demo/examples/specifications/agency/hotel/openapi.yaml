openapi: 3.0.3
info: {title: Hotel reservation, version: "1.0"}
paths:
  /bookings:
    post:
      operationId: checkDate
      parameters:
        - {name: date, in: query, required: true, schema: {type: string, format: date}}
      responses:
        "200":
          description: Done.
          content:
            application/json:
              schema:
                type: object
                required: [booking]
                properties:
                  booking: {type: string}
        "400": {description: The date cannot be booked.}
  /bookings/{booking}/single:
    post:
      operationId: singleRoom
      parameters:
        - {name: booking, in: path, required: true, schema: {type: string}}
      responses:
        "200":
          description: Done.
          content:
            application/json:
              schema:
                type: object
                required: [price]
                properties:
                  price: {type: number}
  /bookings/{booking}/double:
    post:
      operationId: doubleRoom
      parameters:
        - {name: booking, in: path, required: true, schema: {type: string}}
      responses:
        "200":
          description: Done.
          content:
            application/json:
              schema:
                type: object
                required: [price]
                properties:
                  price: {type: number}
  /bookings/{booking}/confirmation:
    post:
      operationId: confirm
      parameters:
        - {name: booking, in: path, required: true, schema: {type: string}}
      responses:
        "200":
          description: Done.
          content:
            application/json:
              schema:
                type: object
                required: [reference, currency]
                properties:
                  reference: {type: string}
                  currency: {type: string}
        "410": {description: The quote has lapsed.}
