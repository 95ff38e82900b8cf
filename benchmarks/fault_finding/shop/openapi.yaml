openapi: 3.0.3
info: {title: Shop, version: '1'}
paths:
  /orders:
    post:
      operationId: create
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [customer]
              properties:
                customer: {type: string, minLength: 1, maxLength: 40}
      responses:
        '201': {$ref: '#/components/responses/Order'}
        4XX: {$ref: '#/components/responses/Refusal'}
  /orders/{id}:
    parameters: [{$ref: '#/components/parameters/Id'}]
    get:
      operationId: read
      responses:
        '200': {$ref: '#/components/responses/Order'}
        4XX: {$ref: '#/components/responses/Refusal'}
    delete:
      operationId: delete
      responses:
        '204':
          description: Deleted
          links:
            read: {operationId: read, parameters: {id: $request.path.id}}
        4XX: {$ref: '#/components/responses/Refusal'}
  /orders/{id}/items:
    parameters: [{$ref: '#/components/parameters/Id'}]
    post:
      operationId: add_item
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [quantity, price]
              properties:
                quantity: {type: integer, minimum: 1, maximum: 10}
                price: {type: integer, minimum: 1, maximum: 5000}
      responses:
        '200': {$ref: '#/components/responses/Order'}
        4XX: {$ref: '#/components/responses/Refusal'}
  /orders/{id}/coupon:
    parameters: [{$ref: '#/components/parameters/Id'}]
    post:
      operationId: apply_coupon
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [code]
              properties:
                code: {type: string, enum: [FIVE, TEN]}
      responses:
        '200': {$ref: '#/components/responses/Order'}
        4XX: {$ref: '#/components/responses/Refusal'}
  /orders/{id}/checkout:
    parameters: [{$ref: '#/components/parameters/Id'}]
    post:
      operationId: check_out
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [shipping]
              properties:
                shipping: {type: string, enum: [standard, express]}
                wrap: {type: boolean}
      responses:
        '200': {$ref: '#/components/responses/Order'}
        4XX: {$ref: '#/components/responses/Refusal'}
  /orders/{id}/reopening:
    parameters: [{$ref: '#/components/parameters/Id'}]
    post:
      operationId: reopen
      responses:
        '200': {$ref: '#/components/responses/Order'}
        4XX: {$ref: '#/components/responses/Refusal'}
  /orders/{id}/payment:
    parameters: [{$ref: '#/components/parameters/Id'}]
    post:
      operationId: pay
      responses:
        '200': {$ref: '#/components/responses/Order'}
        4XX: {$ref: '#/components/responses/Refusal'}
  /orders/{id}/refunds:
    parameters: [{$ref: '#/components/parameters/Id'}]
    post:
      operationId: refund
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [amount]
              properties:
                amount: {type: integer, minimum: 1, maximum: 200000}
      responses:
        '200': {$ref: '#/components/responses/Order'}
        4XX: {$ref: '#/components/responses/Refusal'}
components:
  parameters:
    Id: {name: id, in: path, required: true, schema: {type: string, pattern: '^[a-z0-9-]{1,30}$'}}
  responses:
    Order:
      description: Order
      content:
        application/json:
          schema:
            type: object
            required: [id, customer, state, units, total, discount, due, refunded]
            properties:
              id: {type: string}
              customer: {type: string}
              state: {type: string, enum: [open, awaiting, paid]}
              units: {type: integer, minimum: 0}
              total: {type: integer, minimum: 0}
              discount: {type: integer, minimum: 0}
              due: {type: integer, minimum: 0}
              refunded: {type: integer, minimum: 0}
      links:
        read: {operationId: read, parameters: {id: '$response.body#/id'}}
        add_item: {operationId: add_item, parameters: {id: '$response.body#/id'}}
        apply_coupon: {operationId: apply_coupon, parameters: {id: '$response.body#/id'}}
        check_out: {operationId: check_out, parameters: {id: '$response.body#/id'}}
        reopen: {operationId: reopen, parameters: {id: '$response.body#/id'}}
        pay: {operationId: pay, parameters: {id: '$response.body#/id'}}
        refund: {operationId: refund, parameters: {id: '$response.body#/id'}}
        delete: {operationId: delete, parameters: {id: '$response.body#/id'}}
    Refusal:
      description: Refusal
      content:
        application/json:
          schema:
            type: object
            required: [error]
            properties:
              error: {type: string}
