add_java(expressions SOURCES Subject.java Operators.java Conditions.java Scopes.java
         ScopeProgram.java ScopeExpressions.java OPTIONS -g)
foreach(vm hotspot vitro)
  add_check(expressions/cases-${vm} ${CMAKE_CURRENT_SOURCE_DIR}/run-cases ${vm})
  add_check(expressions/conditions-${vm} ${CMAKE_CURRENT_SOURCE_DIR}/run-conditions ${vm})
  add_check(expressions/scopes-${vm} ${CMAKE_CURRENT_SOURCE_DIR}/run-scopes ${vm})
endforeach()
add_check(expressions/operators-hotspot ${CMAKE_CURRENT_SOURCE_DIR}/run-operators)
