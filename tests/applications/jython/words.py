# Jython speaks Python 2, whose annotations are comments.
import collections
import itertools
import json
import os
import re
import sys

from java.util import ArrayList, Collections, Comparator


class ByLength(Comparator):
    def compare(self, first, second):
        # type: (str, str) -> int
        return cmp((len(first), first), (len(second), second))


words = ["".join(letters) for size in range(1, 7) for letters in itertools.permutations(sys.argv[1], size)]
print(json.dumps(collections.Counter(word[0] for word in words if re.search("a.?b", word)), sort_keys=True))
ordered = ArrayList(words)
Collections.sort(ordered, ByLength())
print(ordered[100], 3 ** 200, os.getpid() > 0)
