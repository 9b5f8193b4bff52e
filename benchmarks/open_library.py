"""Prints the median time of a search of an open Library, once the questions' texts are cached.

Each version runs it in its own environment: python open_library.py FOLDER QUESTIONS_AS_JSON
"""

import json
import sys
import time
from statistics import median

import picsense

library, questions = picsense.Library(sys.argv[1]), json.loads(sys.argv[2])
for question in questions:
    library.search(*question)
times = []
for question in questions * 3:
    began, used = time.perf_counter(), time.process_time()
    library.search(*question)
    times.append((time.perf_counter() - began, time.process_time() - used))
seconds, cpu_seconds = map(median, zip(*times, strict=True))
print(json.dumps({"seconds": seconds, "cpu_seconds": cpu_seconds}))
