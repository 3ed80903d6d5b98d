select coupon, count(*) as uses from {{ ref('orders') }} group by coupon
