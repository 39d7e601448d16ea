DROP ALL OBJECTS;
CREATE TABLE customers (id INT PRIMARY KEY, name VARCHAR, region INT);
CREATE TABLE orders (id INT PRIMARY KEY, customer INT REFERENCES customers, amount DECIMAL(10, 2), placed DATE);
INSERT INTO customers SELECT x, 'customer ' || x, MOD(x, 9) FROM SYSTEM_RANGE(1, 1000);
INSERT INTO orders SELECT x, MOD(x * 7, 1000) + 1, MOD(x * 31, 9973) / 100.0, DATE '2020-01-01' + MOD(x, 900)
    FROM SYSTEM_RANGE(1, @orders);
CREATE INDEX ON orders (placed);
UPDATE orders SET amount = amount * 2 WHERE EXTRACT(MONTH FROM placed) = 12;
SELECT region, COUNT(*), SUM(amount) FROM customers c JOIN orders o ON o.customer = c.id GROUP BY region ORDER BY region;
SELECT name, RANK() OVER (ORDER BY SUM(amount) DESC) place FROM customers c JOIN orders o ON o.customer = c.id
    WHERE name REGEXP '7$' GROUP BY name ORDER BY place, name LIMIT 5;
SHUTDOWN COMPACT;
