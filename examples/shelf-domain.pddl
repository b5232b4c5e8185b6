; A FOND domain in PDDL: shelve jars with a gripper that may slip, and never risk breaking one.
(define (domain shelf)
  (:requirements :typing :non-deterministic)
  (:types jar)
  (:predicates (on-table ?j - jar) (held ?j - jar) (shelved ?j - jar) (broken ?j - jar) (hand-empty))

  (:action pick-up
    :parameters (?j - jar)
    :precondition (and (on-table ?j) (hand-empty))
    :effect (oneof (and (held ?j) (not (on-table ?j)) (not (hand-empty)))
                   (and)))

  ; The jar may slide back onto the table.
  (:action put-away
    :parameters (?j - jar)
    :precondition (held ?j)
    :effect (and (not (held ?j)) (hand-empty)
                 (oneof (shelved ?j) (on-table ?j))))

  ; This is quicker, but no retry mends a broken jar.
  (:action toss
    :parameters (?j - jar)
    :precondition (on-table ?j)
    :effect (and (not (on-table ?j))
                 (oneof (shelved ?j) (broken ?j)))))
