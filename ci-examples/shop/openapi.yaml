openapi: 3.0.3
info: {title: Shop, version: "1"}
paths:
  /orders:
    post:
      requestBody:
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Order"}
      responses:
        "201": {description: The order is placed.}
components:
  schemas:
    Order:
      type: object
      required: [quantity]
      properties:
        quantity: {type: integer, minimum: 1, maximum: 100}
