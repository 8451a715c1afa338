// One logical line. Every sequence of words is a line: what Slurm would refuse becomes a stray, so a
// mistake never hides the rest of the file.
//
// DEFAULT, NodeSet, DownNodes and the like are ordinary pairs here. Which keys begin a record, and which
// may follow them, depends on the release and stands in schemas/.
parser grammar ConfParser;

options { tokenVocab = ConfLexer; }

line    : item* EOF ;
item    : include | pair | stray ;
include : INCLUDE PATH ;
pair    : KEY ASSIGN (QUOTED | BARE) ;
stray   : INCLUDE | KEY | JUNK | ASSIGN | QUOTED | BARE | GLUED | PATH ;
