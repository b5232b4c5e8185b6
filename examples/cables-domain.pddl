; A PDDL domain with action costs and a derived predicate: lay cables until the power gets through.
(define (domain cables)
  (:requirements :typing :action-costs :derived-predicates :existential-preconditions)
  (:types place)
  (:predicates (source ?p - place) (route ?from ?to - place) (cable ?from ?to - place) (live ?p - place))
  (:functions (total-cost) (length ?from ?to - place))

  (:derived (live ?p - place)
    (or (source ?p)
        (exists (?q - place) (and (live ?q) (cable ?q ?p)))))

  ; The digger needs power where it starts.
  (:action lay
    :parameters (?from ?to - place)
    :precondition (and (live ?from) (route ?from ?to))
    :effect (and (cable ?from ?to) (increase (total-cost) (length ?from ?to)))))
