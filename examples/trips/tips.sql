SELECT payment, count(*) AS trips, sum(tip) AS tips, max(tip) AS best
FROM trips
WHERE fare > 20
GROUP BY payment
ORDER BY tips DESC;
