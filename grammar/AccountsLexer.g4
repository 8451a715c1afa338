// The words of accounts.cfg, which has the format of `sacctmgr dump`.
//
// The input is bytes. A backslash at the end of a line joins the next line to it. A # begins a comment, but not
// after a backslash, and not inside quotes, where a dump leaves it unescaped.
lexer grammar AccountsLexer;

TITLE : LETTER+ ;
DASH  : '-' -> mode(FIELD_MODE) ;
BLANK : GAP -> skip ;
JUNK  : . ;

mode FIELD_MODE;
COLON       : ':' ;
ASSIGN      : [+-]? '=' -> mode(VALUE_MODE) ;
QUOTED      : IN_QUOTES ;
WORD        : WORD_CHAR | [+-]* WORD_CHAR ((JOIN | [+-])* WORD_CHAR)* ;
FIELD_BLANK : GAP -> skip ;
FIELD_JUNK  : . ;

mode VALUE_MODE;
VALUE_COLON  : ':' -> type(COLON), mode(FIELD_MODE) ;
QUOTED_VALUE : IN_QUOTES -> type(QUOTED), mode(FIELD_MODE) ;
BARE         : VALUE_CHAR ((JOIN | [ \t'"])* VALUE_CHAR)* -> mode(FIELD_MODE) ;
VALUE_BLANK  : GAP -> skip ;
VALUE_JUNK   : . -> type(FIELD_JUNK), mode(FIELD_MODE) ;

fragment LETTER     : [A-Za-z0-9_.\u007F] ;
fragment JOIN       : '\\' [ \t\r]* '\n' ;
fragment GAP        : [ \t\r\n\f\u000B]+ | JOIN | '#' ~[\n]* ;
fragment ESCAPE     : '\\' ~[ \t\r\n] ;
fragment WORD_CHAR  : ~[ \t\r\n\f\u000B#\\:='"+-] | ESCAPE ;
fragment VALUE_CHAR : ~[ \t\r\n\f\u000B#\\:'"] | ESCAPE ;
// A dump escapes nothing, so only a quote that ends the field ends the text: 'Bob's lab', 'C:\'.
fragment IN_QUOTES  : '\'' (~['] | '\''+ [ \t]* ~[ \t\r\n:#'\\])* '\''+
                    | '"' (~["] | '"'+ [ \t]* ~[ \t\r\n:#"\\])* '"'+ ;
