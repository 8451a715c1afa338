parser grammar HostListParser;

options { tokenVocab = HostListLexer; }

list    : SEPARATOR? (pattern (SEPARATOR pattern)* SEPARATOR?)? EOF ;
pattern : part+ ;
part    : TEXT | OPEN range (COMMA range)* CLOSE ;
range   : NUMBER (DASH NUMBER?)? ;
