create table users as select id, 'User ' || id as name, 'user' || id % 1150 || '@example.com' as email from generate_series(1, 1200) id;
create table products as select id, 'Product ' || id as name, 100 + id as price from generate_series(1, 200) id;
create table orders as select id, 1 + id % 100 as user_id from generate_series(1, 200) id;
create table items as select id, 1 + id % 200 as order_id, 1 + id % 5 as quantity from generate_series(1, 600) id;
create table notes (id serial primary key, user_id integer, body text);
