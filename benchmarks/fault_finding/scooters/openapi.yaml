openapi: 3.0.3
info: {title: Scooters, version: '1'}
paths:
  /riders:
    post:
      operationId: register
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [name]
              properties:
                name: {type: string, minLength: 1, maxLength: 40}
      responses:
        '201': {$ref: '#/components/responses/Rider'}
        4XX: {$ref: '#/components/responses/Refusal'}
  /riders/{id}:
    parameters: [{$ref: '#/components/parameters/Id'}]
    get:
      operationId: read
      responses:
        '200': {$ref: '#/components/responses/Rider'}
        4XX: {$ref: '#/components/responses/Refusal'}
  /riders/{id}/rides:
    parameters: [{$ref: '#/components/parameters/Id'}]
    get:
      operationId: history
      parameters:
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 50}}
      responses:
        '200': {$ref: '#/components/responses/History'}
        4XX: {$ref: '#/components/responses/Refusal'}
  /riders/{id}/top-ups:
    parameters: [{$ref: '#/components/parameters/Id'}]
    post:
      operationId: top_up
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [amount]
              properties:
                amount: {type: integer, minimum: 1, maximum: 5000}
      responses:
        '200': {$ref: '#/components/responses/Rider'}
        4XX: {$ref: '#/components/responses/Refusal'}
  /riders/{id}/reservation:
    parameters: [{$ref: '#/components/parameters/Id'}]
    post:
      operationId: reserve
      responses:
        '200': {$ref: '#/components/responses/Reservation'}
        4XX: {$ref: '#/components/responses/Refusal'}
  /riders/{id}/cancellation:
    parameters: [{$ref: '#/components/parameters/Id'}]
    post:
      operationId: cancel
      responses:
        '200': {$ref: '#/components/responses/Rider'}
        4XX: {$ref: '#/components/responses/Refusal'}
  /riders/{id}/unlocking:
    parameters: [{$ref: '#/components/parameters/Id'}]
    post:
      operationId: unlock
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [code]
              properties:
                code: {type: integer, minimum: 0, maximum: 9999}
      responses:
        '200': {$ref: '#/components/responses/Rider'}
        4XX: {$ref: '#/components/responses/Refusal'}
  /riders/{id}/return:
    parameters: [{$ref: '#/components/parameters/Id'}]
    post:
      operationId: finish
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [metres, docked]
              properties:
                metres: {type: integer, minimum: 0, maximum: 20000}
                docked: {type: boolean}
      responses:
        '200': {$ref: '#/components/responses/Rider'}
        4XX: {$ref: '#/components/responses/Refusal'}
components:
  parameters:
    Id: {name: id, in: path, required: true, schema: {type: string, pattern: '^[a-z0-9-]{1,30}$'}}
  responses:
    Rider:
      description: Rider
      content:
        application/json:
          schema:
            type: object
            required: [id, name, state, balance]
            properties:
              id: {type: string}
              name: {type: string}
              state: {type: string, enum: [idle, reserved, riding, blocked]}
              balance: {type: integer}
      links:
        read: {operationId: read, parameters: {id: '$response.body#/id'}}
        history: {operationId: history, parameters: {id: '$response.body#/id'}}
        top_up: {operationId: top_up, parameters: {id: '$response.body#/id'}}
        reserve: {operationId: reserve, parameters: {id: '$response.body#/id'}}
        cancel: {operationId: cancel, parameters: {id: '$response.body#/id'}}
        unlock: {operationId: unlock, parameters: {id: '$response.body#/id'}}
        finish: {operationId: finish, parameters: {id: '$response.body#/id'}}
    Reservation:
      description: Reservation
      content:
        application/json:
          schema:
            type: object
            required: [id, name, state, balance, code]
            properties:
              id: {type: string}
              name: {type: string}
              state: {type: string, enum: [idle, reserved, riding, blocked]}
              balance: {type: integer}
              code: {type: integer, minimum: 0, maximum: 9999}
      links:
        read: {operationId: read, parameters: {id: '$response.body#/id'}}
        top_up: {operationId: top_up, parameters: {id: '$response.body#/id'}}
        reserve: {operationId: reserve, parameters: {id: '$response.body#/id'}}
        cancel: {operationId: cancel, parameters: {id: '$response.body#/id'}}
        unlock:
          operationId: unlock
          parameters: {id: '$response.body#/id'}
          requestBody: {code: '$response.body#/code'}
    History:
      description: History
      content:
        application/json:
          schema:
            type: object
            required: [rides, fares]
            properties:
              rides: {type: integer, minimum: 0}
              fares: {type: array, items: {type: integer}}
    Refusal:
      description: Refusal
      content:
        application/json:
          schema:
            type: object
            required: [error]
            properties:
              error: {type: string}
