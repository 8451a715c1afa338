find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

# A controller takes about a second for each job, asleep, so a release's scenarios run side by side.
set(compare Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/compare.py" --confc $<TARGET_FILE:confc>
    --jobs 16 --min 100)
add_test(NAME placement.installed COMMAND ${compare} --release 22.05 --seeds 1
                                          --family cores gpus limits linear sharing topology)
add_test(NAME placement.debian13 COMMAND ${compare} --release 24.11 --seeds 1
                                         --family features gpus memory packing queue states)
set_tests_properties(placement.installed placement.debian13
                     PROPERTIES LABELS differential SKIP_RETURN_CODE 77 TIMEOUT 900)
