openapi: 3.1.0
info: {title: Orders, version: '1.0'}
paths:
  /orders/{order}:
    get:
      operationId: getOrder
      summary: Gives an order with its lines.
      parameters:
        - {name: order, in: path, required: true, schema: {$ref: '#/components/schemas/Code'}}
      responses:
        '200':
          description: The order
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Order'}
components:
  schemas:
    Code: {type: string, pattern: '^[A-Z]{2}-[0-9]{4}$'}
    Money: {type: number, minimum: 0}
    Line:
      type: object
      required: [article, title, quantity, price]
      properties:
        article: {$ref: '#/components/schemas/Code'}
        title: {type: string}
        quantity: {type: integer, minimum: 1}
        price: {$ref: '#/components/schemas/Money'}
    Order:
      type: object
      required: [trace, order, status, placed, line, total]
      properties:
        trace: {type: string}
        order: {$ref: '#/components/schemas/Code'}
        status: {type: string, enum: [open, shipped]}
        placed: {type: string, format: date}
        line: {type: array, minItems: 1, items: {$ref: '#/components/schemas/Line'}}
        total: {$ref: '#/components/schemas/Money'}
