openapi: 3.0.3
info: {title: Car rental, version: "1.0"}
paths:
  /rentals:
    post:
      operationId: hireCar
      parameters:
        - {name: days, in: query, required: true, schema: {type: integer, minimum: 1, maximum: 30}}
      responses:
        "200":
          description: Done.
          content:
            application/json:
              schema:
                type: object
                required: [voucher]
                properties:
                  voucher: {type: string}
