select id, quantity, coupon from {{ source('app', 'orders') }}
