<?php

declare( strict_types=1 );

namespace Satim;

/** A request that brought no result. Its message is plain text, and holds no secret. */
abstract class Failure extends \RuntimeException {}
