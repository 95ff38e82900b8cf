openapi: 3.0.3
info: {title: Weather prediction, version: "1.0"}
paths:
  /forecasts/{cityName}:
    get:
      operationId: forecast
      parameters:
        - {name: cityName, in: path, required: true, schema: {type: string}}
      responses:
        "200":
          description: Done.
          content:
            application/json:
              schema:
                type: object
                required: [humidity]
                properties:
                  humidity: {type: number}
