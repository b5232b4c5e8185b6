; A problem for shelf-domain: two jars stand on the table.
(define (problem two-jars)
  (:domain shelf)
  (:objects jam honey - jar)
  (:init (on-table jam) (on-table honey) (hand-empty))
  (:goal (and (shelved jam) (shelved honey))))
