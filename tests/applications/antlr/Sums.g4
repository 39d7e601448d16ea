grammar Sums;

program: statement* EOF;
statement: NAME '=' sum ';' # assign | 'while' sum '{' statement* '}' # loop;
sum: '-' sum | <assoc = right> sum '^' sum | sum ('*' | '/') sum | sum ('+' | '-') sum | '(' sum ')' | NAME | NUMBER;

NAME: [\p{L}_] [\p{L}\p{N}_]*;
NUMBER: [0-9]+ ('.' [0-9]+)?;
SPACE: [ \t\r\n]+ -> skip;
