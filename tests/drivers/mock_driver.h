#pragma once

/// What a test in the mock driver's own process can ask of it, by `dlsym`.
extern "C" {

/// Makes the call after the next `calls` fail, once. A negative number fails none.
void mockFailAfter(long calls);
/// The function that has failed since, or null.
const char *mockFailedCall();
/// The objects that were made and not released.
long mockLiveObjects();
}
