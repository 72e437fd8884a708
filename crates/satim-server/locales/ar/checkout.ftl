# What customers read. Every text may use { $shop }.

## Every page

secure-payment = دفع آمن
amount = المبلغ
back-to-shop = العودة إلى المتجر
support = هل واجهت مشكلة في الدفع؟ اتصل مجانًا بالرقم الأخضر لساتيم:
card-networks = CIB/Edahabia

## Checkout

checkout-title = الدفع بالبطاقة
checkout-total = المبلغ الإجمالي
checkout-hold = سيُحجز هذا المبلغ على بطاقتك، ثم يُخصم عند تأكيد طلبك من طرف { $shop }.
checkout-next = ستُدخل بيانات بطاقتك في صفحة ساتيم الآمنة. لا يطّلع التاجر أبدًا على رقم بطاقتك كاملًا.
checkout-pay = ادفع
captcha-label = اكتب الأرقام الظاهرة في الصورة
captcha-image = تحقق أمني: صورة فيها خمسة أرقام. إذا تعذّرت عليك رؤيتها فاختر «الاستماع إلى الأرقام».
captcha-renew = عرض صورة أخرى
captcha-wrong = الأرقام غير مطابقة. يرجى كتابة الأرقام الجديدة.
captcha-stale = انتهت صلاحية الصورة السابقة، أو سبق استعمالها. يرجى كتابة الأرقام الجديدة.
captcha-listen = الاستماع إلى الأرقام
captcha-label-spoken = شغّل التسجيل، ثم اكتب الأرقام الخمسة التي تسمعها
terms-accept = قرأت هذه الشروط وأوافق عليها
terms-missing = يرجى الموافقة على الشروط للمتابعة.

## Terms. Each line of a body is a paragraph.

terms-title = الشروط
terms-payment = شروط الدفع الإلكتروني
terms-payment-body =
    يتم الدفع ببطاقة CIB أو بالبطاقة الذهبية، على أن تكون مفعّلة للدفع عبر الإنترنت.
    تُدخل بيانات بطاقتك في الصفحة الآمنة لشركة ساتيم، مسيّرة شبكة الدفع بين البنوك في الجزائر. لا يطّلع التاجر أبدًا على رقم بطاقتك كاملًا ولا على رمز CVV2 ولا على كلمة مرورك.
    يتحقق بنكك من هويتك بكلمة مرور، ثم يقبل الدفع أو يرفضه. عند القبول يُخصم المبلغ المعروض من حسابك، أو يُحجز إذا نصّت صفحة الدفع على ذلك.
    بعد الدفع يمكنك طباعة الإيصال أو تنزيله. احتفظ به، فهو إثبات الدفع.
    للإلغاء أو استرداد المبلغ، تواصل مع { $shop }. يُعاد المبلغ إلى البطاقة التي تم الدفع بها.
terms-sale = الشروط العامة للبيع
terms-sale-body = يخضع شراؤك لشروط البيع لدى { $shop }. إذا لم تستلمها فاطلبها قبل الدفع.
terms-back = العودة إلى الدفع

## Results

try-again = إعادة المحاولة
paid-title = تم قبول الدفع
already-paid-title = تم الدفع مسبقًا
already-paid-body = تم تسديد هذا الطلب، وليس عليك دفع أي مبلغ آخر.
held-title = تم حجز المبلغ
held-body = سيُخصم المبلغ عند تأكيد طلبك من طرف { $shop }، وستجد حينها إيصالك في هذه الصفحة.
partly-refunded-title = تم قبول الدفع واسترداد جزء منه
refunded-title = تم استرداد المبلغ
refunded-body = أُعيد مبلغ هذه العملية كاملًا إلى بطاقتك. قد يستغرق ظهوره في حسابك بضعة أيام.
confirming-title = جارٍ تأكيد الدفع
confirming-body = نحن في انتظار ردّ بنكك. يرجى عدم الدفع مرة ثانية.
confirming-refreshes = تُحدَّث هذه الصفحة تلقائيًا.
confirming-slow = يستغرق الأمر وقتًا أطول من المعتاد. يمكنك إغلاق هذه الصفحة، وستصل النتيجة إلى { $shop }.
confirming-check = تحقق الآن
confirming-resume = لم أدفع بعد
refused-title = تم رفض الدفع
refused-body = لم تكتمل عملية الدفع.
reversed-body = تم رفض معاملتك
reversed-note = إذا خُصم المبلغ من بطاقتك فسيُعاد إليها. قد يستغرق ظهوره في حسابك بضعة أيام.
released-title = تم رفع الحجز عن المبلغ
released-body = رُفع الحجز عن المبلغ في بطاقتك، ولم يُخصم منها شيء. قد يستغرق ظهور ذلك في حسابك بضعة أيام.
cancelled-title = تم إلغاء الدفع
timed-out-title = انتهت المهلة
withdrawn-title = تم إلغاء الدفع
withdrawn-body = أُلغي طلب الدفع هذا من طرف { $shop }، ولم يعد تسديده ممكنًا.
expired-title = انتهت صلاحية هذا الرابط
expired-body = للدفع، اطلب رابطًا جديدًا من { $shop }.
exhausted-title = محاولات كثيرة
exhausted-body = حفاظًا على أمانك، لم يعد هذا الرابط يقبل محاولات أخرى. اطلب رابطًا جديدًا من { $shop }.
abandoned-note = لم نستلم أي دفع عبر هذا الرابط. إذا كنت قد دفعت للتوّ في صفحة البنك، فتحقق مجددًا قبل أن تطلب رابطًا جديدًا.
review-title = الدفع قيد المراجعة
review-body = تحتاج هذه العملية إلى مراجعة من طرف { $shop }. يرجى عدم الدفع مرة ثانية.
unavailable-title = الخدمة غير متاحة
unavailable-body = خدمة الدفع لا تستجيب. يرجى إعادة المحاولة بعد بضع دقائق.
busy-title = يرجى الانتظار قليلًا
busy-body = يقوم عدد كبير من الأشخاص بالدفع في هذه اللحظة.
busy-paid = إذا كنت قد دفعت، فيرجى عدم الدفع مرة ثانية.
busy-retries = أبقِ هذه الصفحة مفتوحة، وستعيد المحاولة تلقائيًا.
suspended-title = الدفع متوقف مؤقتًا
suspended-body = لا يمكن لـ { $shop } استلام المدفوعات هنا في الوقت الحالي. يرجى الاتصال بالمتجر، أو فتح هذا الرابط لاحقًا.

recovering-title = يرجى العودة بعد قليل
recovering-body = نتحقق حاليًا من المدفوعات الأخيرة، ولا يمكننا قبول دفع جديد الآن. إذا كنت قد دفعت، فيرجى عدم الدفع مرة ثانية.
not-found-title = عملية الدفع غير موجودة
not-found-body = تأكد من أن الرابط كامل، أو اطلب رابطًا جديدًا من { $shop }.
no-page-title = الصفحة غير موجودة
no-page-body = لا توجد صفحة في هذا العنوان.
no-page-action = الانتقال إلى الدفع

## A second or a late charge: one of the first four sentences, then one of the last four.

charge-second = تم دفع مبلغ ثانٍ قدره { $amount } لهذا الطلب.
charge-second-hold = تم حجز مبلغ ثانٍ قدره { $amount } لهذا الطلب.
charge-uncounted = خُصم من بطاقتك مبلغ { $amount }، لكنه لم يُحتسب لطلبك.
charge-uncounted-hold = حُجز في بطاقتك مبلغ { $amount }، لكنه لم يُحتسب لطلبك.
charge-outstanding = يرجى الاتصال بـ { $shop } بشأن هذا المبلغ.
charge-partly-refunded = أُعيد إليك { $refunded } من هذا المبلغ. يرجى الاتصال بـ { $shop } بشأن الباقي، وقدره { $remaining }.
charge-refunded = أُعيد هذا المبلغ إلى بطاقتك.
charge-released = تم الإفراج عن هذا المبلغ.

## Receipt

receipt-title = إيصال الدفع
receipt-paid = المبلغ المدفوع
receipt-held = المبلغ المحجوز
receipt-refunded = المبلغ المسترد
receipt-message = الرسالة
receipt-order-id = معرّف المعاملة
receipt-order-number = رقم الطلب
receipt-approval-code = رمز الترخيص
receipt-date = التاريخ والوقت (الجزائر)
receipt-method = طريقة الدفع
receipt-reference = المرجع
receipt-description = الوصف
receipt-customer = الزبون
receipt-email = البريد الإلكتروني
receipt-phone = الهاتف
receipt-items = تفاصيل الطلب
receipt-yours = إيصالك
receipt-print = طباعة
receipt-print-hint = لطباعة هذا الإيصال، استعمل قائمة المتصفح.
receipt-download = تنزيل PDF
receipt-back = رجوع

## Receipt by e-mail

mail-label = استلام الإيصال بالبريد الإلكتروني
mail-send = إرسال
mail-queued = إيصالك في طريقه إلى { $address }. إذا لم يصل فتحقق من هذا العنوان ومن مجلد الرسائل غير المرغوب فيها.
mail-delayed = لم نتمكن بعد من إرسال إيصالك إلى { $address }. سنواصل المحاولة يومًا كاملًا، ويمكنك تنزيله الآن.
mail-refused = تعذّر إرسال إيصالك إلى { $address }. يرجى التحقق من العنوان وإعادة المحاولة.
mail-invalid = أدخل عنوان بريد إلكتروني صحيحًا، مثل name@example.dz.
mail-limit = أُرسل هذا الإيصال { $limit } مرات، وهو الحد الأقصى. لا يزال بإمكانك تنزيله.
mail-limit-unsent = بلغت الحد الأقصى لطلبات هذا الإيصال. ستُرسل الرسائل التي ما زالت في الانتظار في أقرب وقت ممكن. يمكنك تنزيل الإيصال الآن.
mail-subject = إيصال الدفع من { $shop }
mail-body =
    مرحبًا،

    تجد في المرفقات إيصال دفعك مبلغ { $amount } إلى { $shop }.
    رقم الطلب: { $order }

    وصلتك هذه الرسالة لأن عنوانك أُدخل في صفحة الدفع.
mail-body-automatic =
    مرحبًا،

    تجد في المرفقات إيصال دفعك مبلغ { $amount } إلى { $shop }.
    رقم الطلب: { $order }
